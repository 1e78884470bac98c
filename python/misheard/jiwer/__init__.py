"""The names, arguments and results of jiwer 4, on misheard's aligner: `import misheard.jiwer as jiwer`.

As in jiwer, text is not normalised unless a transform says so. jiwer need not be installed; if it is, its own
transforms work here too.
"""

from . import alignment, measures, process, transformations, transforms
from .alignment import *
from .measures import *
from .process import *
from .transformations import *
from .transforms import *

__all__ = []
__all__ += alignment.__all__
__all__ += measures.__all__
__all__ += process.__all__
__all__ += transformations.__all__
__all__ += transforms.__all__
