"""Long work of the services in a thread, so that the server reports its progress and can cancel it."""

from collections.abc import Callable
from typing import TypeVar

import anyio
from mcp.server.mcpserver import Context

from ..runner.pool import Pool

_POLL_SECONDS = 0.03
_QUIET_SECONDS = 2.0
_Returned = TypeVar("_Returned")


async def in_thread(context: Context, work: Callable[[Pool, Callable[[str], object]], _Returned]) -> _Returned:
    """`work` gets a pool, which a cancelled call interrupts, and a function for a line of progress."""
    lines, is_over = ["started"], False

    def with_pool() -> _Returned | Exception | None:
        try:
            with Pool(interrupted=lambda: is_over) as pool:
                return work(pool, lines.append)
        except KeyboardInterrupt:
            return None
        except Exception as error:  # Raised in the task group, it would come out wrapped.
            return error

    async def report() -> None:
        steps, reported, reported_at = 0, 0, 0.0
        while True:  # Time passing is progress too, which keeps a client from giving up.
            if len(lines) > reported or anyio.current_time() - reported_at > _QUIET_SECONDS:
                steps, reported, reported_at = steps + 1, len(lines), anyio.current_time()
                await context.report_progress(steps, message=lines[-1])
            await anyio.sleep(_POLL_SECONDS)

    try:
        async with anyio.create_task_group() as group:
            group.start_soon(report)
            outcome = await anyio.to_thread.run_sync(with_pool, abandon_on_cancel=True)
            group.cancel_scope.cancel()
    finally:
        is_over = True
    if isinstance(outcome, Exception):
        raise outcome
    assert outcome is not None
    return outcome
