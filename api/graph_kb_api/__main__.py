"""The `graph-kb` process: it runs the command line, and ends quietly on Ctrl-C.

It imports almost nothing, so that it is in charge before the slow imports begin.
"""

import _thread
import atexit
import gc
import signal
import sys
import time

_INTERRUPTED = 130


class _CtrlC:
    """Raises `KeyboardInterrupt`, as Python does, and remembers that it did.

    A library may turn that exception into any other, or be left in a state in which its clean-up
    fails. So after Ctrl-C no exception is taken for a bug.
    """

    def __init__(self) -> None:
        self.is_pressed = False
        sys.unraisablehook = self._in_finalizer
        signal.signal(signal.SIGINT, self._press)

    def _press(self, *_: object) -> None:
        self.is_pressed = True
        raise KeyboardInterrupt

    def _in_finalizer(self, failure: "sys.UnraisableHookArgs") -> None:
        if not self.is_pressed:
            sys.__unraisablehook__(failure)
        elif failure.exc_type is KeyboardInterrupt:
            # Python discards what a finalizer raises. Another thread presses again, after it.
            _thread.start_new_thread(_press_soon, ())


def _press_soon() -> None:
    time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)


def _run_command() -> None:
    # Loading modules makes no garbage, and the shutdown need not search them for any. In between,
    # each command sets the collector as it needs it.
    gc.disable()
    atexit.register(gc.freeze)
    from graph_kb_api.cli import main

    main()


def run() -> None:
    # A job in the background ignores Ctrl-C, and must go on ignoring it.
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return _run_command()
    ctrl_c = _CtrlC()
    try:
        try:
            _run_command()
        finally:
            # Only Python's shutdown is left, which a press may end at once.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
    except BaseException as error:
        has_succeeded = isinstance(error, SystemExit) and not error.code
        if has_succeeded or not ctrl_c.is_pressed:
            raise
        sys.exit(_INTERRUPTED)


if __name__ == "__main__":
    run()
