from typing import Any

from django.db.models import Func


class InByteOrder(Func):
    """Text, compared byte by byte whatever the database's locale.

    One index on it both finds the values that start alike, and gives them in order.
    """

    template = "%(expressions)s"  # SQLite knows no locale.

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template='%(expressions)s COLLATE "C"', **context)
