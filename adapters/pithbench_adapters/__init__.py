"""What is run: extractors, each in its own environment, behind one supervised worker."""

from pithbench_adapters.catalog import DEFAULT_SPECS
from pithbench_adapters.child.driver import MISSING_PREDICTION
from pithbench_adapters.consent import needs_consent
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.extractor import Extractor, prepare
from pithbench_adapters.history import Revision, revisions
from pithbench_adapters.identity import Occasion, changed_input, unverifiable
from pithbench_adapters.installers.tools import Pins
from pithbench_adapters.listing import list_extractors
from pithbench_adapters.messages import Handshake, Limits, OutputFormat, Reply
from pithbench_adapters.process import OVER_MEMORY
from pithbench_adapters.recorded import pinned_spec, prepare_recorded
from pithbench_adapters.secrets import conceal, literal_secrets
from pithbench_adapters.spec import Spec, parse_spec
from pithbench_adapters.variables import mask
from pithbench_adapters.worker import Worker

__all__ = [
    "DEFAULT_SPECS",
    "MISSING_PREDICTION",
    "OVER_MEMORY",
    "AdapterError",
    "Extractor",
    "Handshake",
    "Limits",
    "Occasion",
    "OutputFormat",
    "Pins",
    "Reply",
    "Revision",
    "Spec",
    "Worker",
    "changed_input",
    "conceal",
    "list_extractors",
    "literal_secrets",
    "mask",
    "needs_consent",
    "parse_spec",
    "pinned_spec",
    "prepare",
    "prepare_recorded",
    "revisions",
    "unverifiable",
]
