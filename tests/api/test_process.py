"""The manual lists what is done to the process. Nothing else may stay changed."""

import subprocess
import sys

APPLICATION = """
import builtins, ctypes, gc, locale, logging, os, signal, sys, threading, warnings
import numpy, PIL.Image

def snapshot():
    return {
        "environment": dict(os.environ), "folder": os.getcwd(), "locale": locale.setlocale(locale.LC_ALL),
        "limits": (sys.getrecursionlimit(), sys.getswitchinterval(), PIL.Image.MAX_IMAGE_PIXELS),
        "hooks": (sys.excepthook, sys.getprofile(), sys.gettrace(), threading.getprofile(), list(sys.path)),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "warnings": list(warnings.filters), "numpy": numpy.geterr(), "logging": list(logging.root.handlers),
        "modules": [{name: (id(value), type(value)) for name, value in vars(each).items() if name[0] != "_"}
                    for each in (builtins, threading, signal)] + [type(ctypes.memmove), ctypes.memset],
    }

before = snapshot()
from d3d2gl import *
from d3d2gl.d3dx import *
parameters = D3DPRESENT_PARAMETERS(8, 8, Windowed=True, SwapEffect=D3DSWAPEFFECT_DISCARD)
device = Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
source = "float4 main(float4 x : COLOR) : COLOR { return " + "(x + " * 150 + "x" + ")" * 150 + "; }"
D3DXCompileShader(source, len(source), None, None, "main", "ps_3_0", 0)
device.BeginScene()
D3DXCreateTeapot(device)[0].DrawSubset(0)
device.EndScene()
device.Present()
after = snapshot()
print(*(name for name in before if before[name] != after[name]))
"""


def test_drawing_and_compiling_leave_the_process_as_it_was():
    finished = subprocess.run([sys.executable, "-c", APPLICATION], capture_output=True, text=True)
    assert (finished.stdout.strip(), finished.returncode) == ("", 0), finished.stderr
