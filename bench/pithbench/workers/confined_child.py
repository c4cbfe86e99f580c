"""The child process of `processes.Confined`: it loads a function, and calls it on each item."""

import base64
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from pithbench_adapters.child.wire import read_requests


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    function: Callable[[Any], Any] = repr
    for request, pickled in read_requests(requests):
        result, raised = None, False
        try:
            value = pickle.loads(pickled)
            del pickled
            if request["do"] == "load":
                function = value
            else:
                result = function(value)
        except Exception as error:
            error.add_note(traceback.format_exc())
            result, raised = error.with_traceback(None), True
        replies.write(base64.b64encode(pickle.dumps((result, raised))) + b"\n")
        replies.flush()


if __name__ == "__main__":
    serve(os.fdopen(int(sys.argv[-2]), "rb"), os.fdopen(int(sys.argv[-1]), "wb"))
