"""An image that waits for a script is lost if its address has no file extension."""

from ..extract.attempt import Hooks
from ..markdown.images import load_images

HOOKS = Hooks(prepare=(load_images,))
