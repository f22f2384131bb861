"""The conventions that every endpoint shares."""

from common.api.operations import operation
from common.api.paging import Page, PageQuery, paginate, paginate_list
from common.api.parsing import Input, Reason
from common.api.replies import no_content, reply
from common.api.views import ApiView, AsyncApiView, PublicView, UrgentApiView
