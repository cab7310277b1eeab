"""Turn a table with nominal and missing values into numbers, learning only from training rows."""

import numpy as np
import pandas as pd

from falldown.arrays import Floats, Integers


def encode(table: pd.DataFrame, training: Integers) -> Floats:
    """A missing number becomes the training median. Each training category becomes a 0/1 column."""
    columns = []
    for _, column in table.items():
        if column.dtype == float:
            values = column.to_numpy()
            known = values[training][~np.isnan(values[training])]
            if known.size:
                columns.append(np.where(np.isnan(values), np.median(known), values))
        else:
            codes, _ = pd.factorize(column)
            seen = pd.unique(codes[training])
            seen = seen[seen >= 0]
            # Of two categories, the second column would only repeat the first.
            columns.extend(codes == code for code in (seen[:1] if seen.size == 2 else seen))
    return np.column_stack(columns).astype(float)
