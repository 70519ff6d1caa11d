"""scikit-learn's fit callbacks, which its `StandardScaler` takes from version 1.9 on."""

from collections.abc import Callable
from typing import Any

try:
    from sklearn.callback import CallbackSupportMixin, with_callbacks
except ImportError:

    class FitCallbacks:
        def _fit_with_callbacks(self, learn: Callable[[], None], **data: Any) -> None:
            learn()

else:

    class FitCallbacks(CallbackSupportMixin):  # type: ignore[no-redef]
        @with_callbacks  # type: ignore[untyped-decorator]
        def _fit_with_callbacks(self, learn: Callable[[], None], **data: Any) -> None:
            context = self._init_callback_context()
            context.call_on_fit_task_begin(estimator=self, **data)
            learn()
            context.call_on_fit_task_end(estimator=self, reconstruction_attributes={}, **data)
