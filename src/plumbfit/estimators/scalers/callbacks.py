"""scikit-learn's fit callbacks, which its `StandardScaler` takes."""

from collections.abc import Callable
from typing import Any

from sklearn.callback import CallbackSupportMixin, with_callbacks


class FitCallbacks(CallbackSupportMixin):
    @with_callbacks  # type: ignore[untyped-decorator]
    def _fit_with_callbacks(self, learn: Callable[[], None], **data: Any) -> None:
        context = self._init_callback_context()
        context.call_on_fit_task_begin(estimator=self, **data)
        learn()
        context.call_on_fit_task_end(estimator=self, reconstruction_attributes={}, **data)
