"""The elements of QTI 1.2, as Canvas's Classic Quizzes import them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from grader.model.rules import Rules
from grader.platforms.fields import Pick
from grader.platforms.rich_text import xml_text

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
GROUP_END = "</section>\n"
ASSESSMENT_END = "</section></assessment></questestinterop>\n"


class Response(NamedTuple):
    """A question type, with the XML that takes an answer and the XML that marks it."""

    kind: str
    inputs: str
    conditions: str


def number(value: Decimal, margin: Decimal) -> Response:
    inputs = (
        '<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal">'
        '<response_label ident="answer1"/></render_fib></response_str>'
    )
    test = (
        f'<or><varequal respident="response1">{value:f}</varequal><and>'
        f'<vargte respident="response1">{value - margin:f}</vargte>'
        f'<varlte respident="response1">{value + margin:f}</varlte></and></or>'
    )
    return Response("numerical_question", inputs, _condition(test, "Set", 100))


def choice(pick: Pick) -> Response:
    inputs, test = _options("response1", "", pick)
    return Response("multiple_choice_question", inputs, _condition(test, "Set", 100))


def blanks(picks: Mapping[str, Pick], typed: bool) -> Response:
    """The text holds [name] for each. Where they are `typed`, every option is a right spelling."""
    inputs, conditions = "", ""
    for name, pick in picks.items():
        options, test = _options(f"response_{name}", _material(name), pick)
        inputs += options
        conditions += _condition(test, "Add", 100 / len(picks))
    kind = "fill_in_multiple_blanks_question" if typed else "multiple_dropdowns_question"
    return Response(kind, inputs, conditions)


def _options(ident: str, name: str, pick: Pick) -> tuple[str, str]:
    labels = "".join(
        f'<response_label ident="{ident}_{index}">{_material(option)}</response_label>'
        for index, option in enumerate(pick.options)
    )
    right = pick.options.index(pick.right[0])
    return (
        f'<response_lid ident="{ident}" rcardinality="Single">{name}'
        f"<render_choice>{labels}</render_choice></response_lid>",
        f'<varequal respident="{ident}">{ident}_{right}</varequal>',
    )


def _condition(test: str, action: str, score: float) -> str:
    onward = "No" if action == "Set" else "Yes"
    return (
        f'<respcondition continue="{onward}"><conditionvar>{test}</conditionvar>'
        f'<setvar varname="SCORE" action="{action}">{score:.2f}</setvar></respcondition>'
    )


def _material(text: str, kind: str = "plain") -> str:
    return f'<material><mattext texttype="text/{kind}">{xml_text(text)}</mattext></material>'


def _title(text: str) -> str:
    return xml_text(text).replace('"', "&quot;")


def item(ident: str, title: str, points: float, html: str, response: Response, worked: str) -> str:
    metadata = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
        "</qtimetadatafield>"
        for label, entry in (("question_type", response.kind), ("points_possible", f"{points:g}"))
    )
    return (
        f'<item ident="{ident}" title="{_title(title)}">'
        f"<itemmetadata><qtimetadata>{metadata}</qtimetadata></itemmetadata>"
        f"<presentation>{_material(html, 'html')}{response.inputs}</presentation>"
        '<resprocessing><outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" '
        'maxvalue="100"/></outcomes><respcondition continue="Yes"><conditionvar><other/>'
        '</conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/>'
        f"</respcondition>{response.conditions}</resprocessing>"
        f'<itemfeedback ident="general_fb"><flow_mat>{_material(worked, "html")}</flow_mat>'
        "</itemfeedback></item>\n"
    )


def group_start(ident: str, title: str, points: float) -> str:
    """Each student is given one of the items up to `GROUP_END`."""
    return (
        f'<section ident="{ident}" title="{_title(title)}"><selection_ordering><selection>'
        "<selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{points:g}</points_per_item></selection_extension></selection>"
        "</selection_ordering>\n"
    )


def assessment_start(ident: str, title: str) -> str:
    return (
        f'{_DECLARATION}<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f'<assessment ident="{ident}" title="{_title(title)}"><section ident="root_section">\n'
    )


def settings(ident: str, title: str, html: str, points: float, rules: Rules) -> str:
    """Results start hidden, because each question's feedback is its worked solution."""
    # Canvas cannot keep the first of several attempts.
    attempts = 1 if rules.counts == "first" else rules.attempt_limit
    kept = "keep_highest" if rules.counts == "best" else "keep_latest"
    return (
        f'{_DECLARATION}<quiz xmlns="http://canvas.instructure.com/xsd/cccv1p0" '
        f'identifier="{ident}"><title>{xml_text(title)}</title>'
        f"<description>{xml_text(html)}</description><quiz_type>assignment</quiz_type>"
        f"<points_possible>{points:g}</points_possible>"
        f"<allowed_attempts>{attempts or -1}</allowed_attempts>"
        f"<scoring_policy>{kept}</scoring_policy>"
        "<shuffle_answers>false</shuffle_answers><hide_results>always</hide_results>"
        "<show_correct_answers>false</show_correct_answers></quiz>\n"
    )


def manifest(ident: str, images: Sequence[str]) -> str:
    meta = f"{ident}/assessment_meta.xml"
    pictures = "".join(
        f'<resource identifier="{ident}_image{index}" type="webcontent" href="{path}">'
        f'<file href="{path}"/></resource>\n'
        for index, path in enumerate(images)
    )
    return (
        f'{_DECLARATION}<manifest identifier="{ident}_manifest" '
        'xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"><metadata>'
        "<schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>"
        f'<organizations/><resources>\n<resource identifier="{ident}" type="imsqti_xmlv1p2">'
        f'<file href="{ident}/{ident}.xml"/><dependency identifierref="{ident}_meta"/></resource>\n'
        f'<resource identifier="{ident}_meta" href="{meta}" '
        'type="associatedcontent/imscc_xmlv1p1/learning-application-resource">'
        f'<file href="{meta}"/></resource>\n{pictures}</resources></manifest>\n'
    )
