"""The names of Python's library and of numpy that differ between releases. 5.1 brought Python 3.13 and numpy 2.

These are not in the record, since a wheel runs with whichever patch of Python and minor version of numpy is installed
beside it. Listed is what holds for every one of them, and a test asks each release for each name.
"""

import ast

from ..analysis.trace import Trace
from ..api_record.masks import mask_of

_BEFORE, _SINCE, _NEVER = mask_of("<5.1"), mask_of(">=5.1"), 0


def _table(module: str, versions: int, text: str) -> dict[str, tuple[int, str]]:
    """`old=other` pairs. With no other name, there is nothing that does the same on every release."""
    pairs = (word.partition("=") for word in text.split())
    return {f"{module}.{name}": (versions, other) for name, _, other in pairs}


# By its whole name: the releases that have it, and the name of the same module that all of them have in its place.
NAMES = {
    **_table("numpy", _NEVER, "float=float64 int=int_ complex=complex128 object=object_ str=str_ unicode=str_"),
    **_table("numpy", _BEFORE, "NaN=nan NAN=nan Inf=inf Infinity=inf infty=inf PINF=inf NINF PZERO NZERO"),
    **_table("numpy", _BEFORE, "float_=float64 complex_=complex128 cfloat=complex128 singlecomplex=complex64"),
    **_table("numpy", _BEFORE, "longfloat=longdouble longcomplex=clongdouble clongfloat=clongdouble"),
    **_table("numpy", _BEFORE, "string_=bytes_ unicode_=str_ bool8=bool_ int0=intp uint0=uintp object0=object_"),
    **_table("numpy", _BEFORE, "product=prod cumproduct=cumprod alltrue=all sometrue=any round_=round msort=sort"),
    **_table("numpy", _BEFORE, "asfarray=asarray mat=asmatrix issubsctype=issubdtype find_common_type=result_type"),
    **_table("numpy", _BEFORE, "issctype obj2sctype sctype2char sctypes maximum_sctype issubclass_ cast nbytes math"),
    **_table("numpy", _BEFORE, "ComplexWarning VisibleDeprecationWarning AxisError RankWarning byte_bounds safe_eval"),
    **_table("numpy", _SINCE, "bool=bool_ concat=concatenate pow=power permute_dims=transpose acos=arccos"),
    **_table("numpy", _SINCE, "asin=arcsin atan=arctan atan2=arctan2 trapezoid vecdot astype unique_values isdtype"),
    **_table("configparser", _BEFORE, "SafeConfigParser=ConfigParser LegacyInterpolation=BasicInterpolation"),
    **_table("importlib", _BEFORE, "find_loader"),
    **_table("locale", _BEFORE, "resetlocale=setlocale format=format_string"),
    **_table("pkgutil", _BEFORE, "ImpImporter ImpLoader"),
    **_table("re", _BEFORE, "template TEMPLATE"),
    **_table("ssl", _BEFORE, "wrap_socket=SSLContext match_hostname RAND_pseudo_bytes=RAND_bytes"),
    **_table("typing", _BEFORE, "io re"),
    **_table("unittest", _BEFORE, "makeSuite=TestLoader findTestCases=TestLoader getTestCaseNames=TestLoader"),
    **_table("copy", _SINCE, "replace"),
    **_table("itertools", _SINCE, "batched"),
    **_table("math", _SINCE, "sumprod fma"),
    **_table("os", _SINCE, "process_cpu_count=cpu_count"),
    **_table("typing", _SINCE, "override TypeAliasType TypeIs ReadOnly NoDefault"),
    **_table("warnings", _SINCE, "deprecated"),
}


def imported_modules(trace: Trace) -> dict[str, str]:
    """By the variable that holds it, as `np` for numpy."""
    aliases = [alias for site in trace.sites[ast.Import] for alias in getattr(site.node, "names", ())]
    return {alias.asname or alias.name: alias.name for alias in aliases}
