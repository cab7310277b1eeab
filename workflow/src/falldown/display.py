"""Results that print short, show as tables in a notebook, and turn into data frames."""

from dataclasses import fields
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

LONGEST_TEXT = 200


class Displayed:
    """For a dataclass with `repr=False`. By default its plain fields make one row."""

    def _plain_fields(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]
        return {k: v for k, v in values.items() if isinstance(v, int | float | str)}

    def _records(self) -> Any:
        """Anything that `pandas.DataFrame` takes."""
        return [self._plain_fields()]

    def _headline(self) -> dict[str, Any]:
        """What `repr` shows."""
        return self._plain_fields()

    def to_frame(self) -> "pd.DataFrame":
        """The result as a pandas data frame."""
        import pandas as pd  # slow to import

        return pd.DataFrame(self._records())

    def __repr__(self) -> str:
        def short(value: Any) -> str:
            return f"{value:.4g}" if isinstance(value, float) else repr(value)[:LONGEST_TEXT]

        shown = ", ".join(f"{name}={short(value)}" for name, value in self._headline().items())
        return f"{type(self).__name__}({shown})"

    def _repr_html_(self) -> str:
        frame, sentence = self.to_frame(), getattr(self, "summary", "")
        table = (
            frame.T.to_html(header=False)
            if len(frame) == 1
            else frame.to_html(index=False, max_rows=60)
        )
        return f"<p>{escape(sentence)}</p>{table}" if sentence else table
