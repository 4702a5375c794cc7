"""A headset with a simulated typist under it, for when nobody is wearing a real one."""

from bcityper.acquisition.synthetic.faults import Fault
from bcityper.acquisition.synthetic.generator import EegGenerator
from bcityper.acquisition.synthetic.headset import SyntheticHeadset, open_synthetic
from bcityper.acquisition.synthetic.recording import synthetic_recording

__all__ = ["EegGenerator", "Fault", "SyntheticHeadset", "open_synthetic", "synthetic_recording"]
