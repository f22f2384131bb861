"""What every page of the staff admin is made from."""

from common.admin.actions import ReasonForm, SecretAction, StaffAction
from common.admin.blocks import (
    Banner,
    Block,
    Button,
    Buttons,
    Chart,
    Facts,
    Grid,
    Progress,
    Stat,
    Stats,
)
from common.admin.cells import (
    badge,
    capped_count,
    in_seconds,
    joined,
    link,
    link_to,
    signed,
    url_of,
)
from common.admin.fields import (
    LocalTimeField,
    MomentField,
    SpreadsheetField,
    TimeZoneField,
    columns_read,
)
from common.admin.lists import EditableAdmin, ReadOnlyAdmin
from common.admin.pages import ANY_STAFF, AdminPage, buttons_for
from common.admin.registry import Menu, page, section, sections_for
from common.admin.seen import AsOfNow, Unshown
