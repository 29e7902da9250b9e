"""pandas' Series, DataFrames, indexes and scalars, taken apart and put together again.

pandas is imported only once such a value turns up, since most courses do not have it.
"""

import importlib
import re
from collections.abc import Sequence
from datetime import timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from attention_grader.limits import WIRE_ITEMS

# No path, which a time zone's name could be.
_NAME = re.compile(r"[\w\[\], .-]{1,60}")
_NUMPY_TIME = (np.ndarray, np.datetime64, np.timedelta64)


def table_parts(value: Any) -> tuple[Any, ...] | None:
    """The name of its kind, then its parts. None for what is not pandas' own data."""
    if not type(value).__module__.startswith("pandas"):
        return None
    pd = importlib.import_module("pandas")
    match value:
        case pd.DataFrame():
            columns = (_values(column) for _, column in value.items())
            return "frame", value.index, value.columns, *columns
        case pd.Series():
            return "series", value.index, value.name, _values(value)
        case pd.RangeIndex():
            return "range", range(value.start, value.stop, value.step), value.name
        case pd.MultiIndex():
            return "levels", *map(value.get_level_values, range(value.nlevels))
        case pd.Index():
            frequency = value.freqstr if value.dtype.kind in "mM" else None
            return "index", _values(value), value.name, frequency
        case pd.Categorical():
            return "categorical", value.codes, value.dtype
        case pd.arrays.DatetimeArray() | pd.Timestamp() if value.tz:
            return "in zone", value.tz_convert(None), _zone(value.tz)
        case (
            pd.arrays.DatetimeArray() | pd.arrays.TimedeltaArray() | pd.Timestamp() | pd.Timedelta()
        ):
            return "times", value.to_numpy()
        case pd.arrays.IntervalArray():
            return "intervals", value.left, value.right, value.closed
        case pd.Interval():
            return "interval", value.left, value.right, value.closed
        case pd.Period():
            return "period", value.ordinal, value.freqstr
        case pd.arrays.NumpyExtensionArray() if not isinstance(value.dtype, pd.StringDtype):
            return None
        case pd.api.extensions.ExtensionArray():
            missing = np.asarray(value.isna())
            return "array", value.dtype, missing, np.asarray(value[~missing], object)
        case pd.CategoricalDtype():
            return "categories", value.categories, value.ordered
        case pd.DatetimeTZDtype():
            return "zone", value.unit, _zone(value.tz)
        case pd.api.extensions.ExtensionDtype() if _NAME.fullmatch(str(value)):
            return "dtype", str(value)
    return ("NA",) if value is pd.NA else ("NaT",) if value is pd.NaT else None


def build_table(parts: Sequence[Any]) -> Any:
    """The parts come from a student, so each one's type is checked before pandas sees it."""
    pd = importlib.import_module("pandas")
    match parts:
        case ["frame", pd.Index() as index, pd.Index() as names, *columns]:
            rows = pd.RangeIndex(len(index))
            series = (_series(pd, column, rows, None) for column in columns)
            frame = pd.DataFrame(dict(enumerate(series)), rows)
            frame.index, frame.columns = index, names
            return frame
        case ["series", pd.Index() as index, name, values]:
            return _series(pd, values, index, name)
        case ["range", range() as numbers, name]:
            return pd.RangeIndex.from_range(numbers, name)
        case ["levels", *levels] if all(isinstance(level, pd.Index) for level in levels):
            return pd.MultiIndex.from_arrays(levels)
        case ["index", values, name, str() | None as frequency]:
            index = pd.Index(_column(pd, values), values.dtype, name=name, tupleize_cols=False)
            return type(index)(index, freq=frequency) if frequency else index
        case ["categorical", np.ndarray() as codes, pd.CategoricalDtype() as dtype]:
            return pd.Categorical.from_codes(_column(pd, codes), dtype=dtype)
        case [
            "in zone",
            pd.arrays.DatetimeArray() | pd.Timestamp() as naive,
            tzinfo() | str() as zone,
        ]:
            return naive.tz_localize(timezone.utc).tz_convert(_checked_zone(zone))
        case ["times", times] if isinstance(times, _NUMPY_TIME) and times.dtype.kind in "mM":
            single = pd.Timestamp if times.dtype.kind == "M" else pd.Timedelta
            return pd.array(times) if times.ndim else single(times)
        case ["intervals", pd.Index() as left, pd.Index() as right, str(closed)]:
            return pd.arrays.IntervalArray.from_arrays(left, right, closed)
        case ["interval", left, right, str(closed)]:
            return pd.Interval(left, right, closed)
        case ["period", int(ordinal), str(frequency)]:
            return pd.Period(ordinal=ordinal, freq=frequency)
        case ["array", pd.api.extensions.ExtensionDtype() as dtype, np.ndarray() as gaps, present]:
            positions = np.where(gaps, -1, np.cumsum(~gaps) - 1)
            return pd.array(_column(pd, present), dtype).take(positions, allow_fill=True)
        case ["categories", pd.Index() | None as categories, bool() | None as ordered]:
            return pd.CategoricalDtype(categories, ordered)
        case ["zone", str(unit), tzinfo() | str() as zone] if _NAME.fullmatch(unit):
            return pd.DatetimeTZDtype(unit, _checked_zone(zone))
        case ["dtype", str(name)] if _NAME.fullmatch(name):
            return pd.api.types.pandas_dtype(name)
        case ["NA" | "NaT" as name]:
            return getattr(pd, name)
    raise TypeError("not the parts of a table")


def _values(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _zone(zone: Any) -> Any:
    """Before version 3, pandas has pytz's zones. These go by name, from which it makes them."""
    return getattr(zone, "zone", None) or zone


def _checked_zone(zone: tzinfo | str) -> Any:
    return ZoneInfo(zone).key if isinstance(zone, str) else zone


def _column(pd: Any, values: Any) -> Any:
    is_array = isinstance(values, np.ndarray | pd.api.extensions.ExtensionArray)
    if not (is_array and values.ndim == 1 and len(values) <= WIRE_ITEMS):
        raise TypeError("not a column")
    return values


def _series(pd: Any, values: Any, index: Any, name: Any) -> Any:
    return pd.Series(_column(pd, values), index, values.dtype, name, copy=False)
