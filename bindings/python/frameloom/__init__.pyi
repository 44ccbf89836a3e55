from ._chain import Chain as Chain
from ._errors import ArgumentError as ArgumentError
from ._errors import ChainError as ChainError
from ._errors import ChainWarning as ChainWarning
from ._errors import DeviceError as DeviceError
from ._errors import Error as Error
from ._errors import FileError as FileError
from ._errors import ParameterError as ParameterError
from ._parameters import Parameter as Parameter
from ._plan import Plan as Plan

__version__: str
