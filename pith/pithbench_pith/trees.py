"""LightGBM's trees. The library is loaded only when a model is."""

from types import ModuleType

import numpy as np

from .arrays import Array
from .errors import ModelError


def lightgbm() -> ModuleType:
    try:
        import lightgbm
    except ImportError:
        raise ModelError("pith needs LightGBM; install pithbench[learn]") from None
    except OSError as error:
        raise ModelError(f"LightGBM does not load: {error}; install OpenMP's runtime") from None
    return lightgbm


class Trees:
    """`values` has one row a feature and one column a block. Scores are log-odds."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._booster = lightgbm().Booster(model_str=text)

    def scores(self, values: Array) -> Array:
        if not values.shape[1]:
            return np.zeros(0)
        return np.asarray(self._booster.predict(values.T, raw_score=True, num_threads=1))

    def effects(self, values: Array) -> Array:
        """What each feature adds to each block's score: its SHAP value."""
        return np.asarray(self._booster.predict(values.T, pred_contrib=True, num_threads=1)).T[:-1]
