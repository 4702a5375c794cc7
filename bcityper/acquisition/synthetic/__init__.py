"""A headset with a simulated typist under it, for when nobody is wearing a real one."""

from bcityper.acquisition.synthetic.faults import Fault
from bcityper.acquisition.synthetic.generator import EegGenerator
from bcityper.acquisition.synthetic.recording import synthetic_recording

__all__ = ["EegGenerator", "Fault", "synthetic_recording"]
