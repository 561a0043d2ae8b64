"""Run someone's code in a disposable child process, and bring plain values back.

Nothing here knows what is right: the child is given code and arguments, and is not believed.
"""

from ._answer import Answer as Answer
from ._answer import LoadError as LoadError
from ._child import SetupError as SetupError
from ._child import Stop as Stop
from ._child import Stopped as Stopped
from ._child import why_unconfined as why_unconfined
from ._code import OwnCode as OwnCode
from ._code import definition_of as definition_of
from ._kernel import Kernel as Kernel
from ._kernel import TrustedKernel as TrustedKernel
from ._launch import load_ahead as load_ahead
from ._launch import warm_up as warm_up
from ._pack import keep as keep
from ._places import Sandbox as Sandbox
from ._places import files_in as files_in
from ._plain import Opaque as Opaque
from ._plain import from_json as from_json
from ._plain import to_json as to_json
from ._replies import Failure as Failure
from ._replies import Function as Function
from ._replies import Kept as Kept
from ._replies import Outcome as Outcome
