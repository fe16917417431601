from .formats.gltf import *
