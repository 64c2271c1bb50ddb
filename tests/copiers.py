"""The ways in which users copy an object, or send it to another process."""

import copy
import pickle

import cloudpickle

COPIERS = [
    copy.deepcopy,
    lambda each: pickle.loads(pickle.dumps(each)),
    lambda each: pickle.loads(cloudpickle.dumps(each)),
]
