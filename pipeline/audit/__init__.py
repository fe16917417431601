"""The audit: each check in `checks` has one finder, behind the reports, the selection and the repairs.

`auditing.audit_objects(objects, profiles.load_profile("godot"))` is the way in. `checks`, `findings`, `profile` and
`profiles` need only the standard library.
"""
