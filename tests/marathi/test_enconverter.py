import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paryay.models.languages.marathi import analyse, enconvert, skeletons
from paryay.models.languages.marathi.lexicon import lexicon, read_table
from paryay.models.languages.unl import Vocabulary, format_graph, to_skeleton

# The relations of UNL 2005.
LABELS = frozenset(
    "agt and aoj bas ben cag cao cnt cob con coo dur equ fmt frm gol icl ins int "  # noqa: SIM905
    "iof man met mod nam obj opl or per plc plf plt pof pos ptn pur qua rsn scn seq shd "
    "src tim tmf tmt to via".split()
)


def relations(text):
    analysis = analyse(text)
    roots = [word.root for word in analysis.words]
    return {f"{label}({roots[head]},{roots[end]})" for label, head, end in analysis.relations}


def entry(text):
    return next(node for node in enconvert(text).nodes if "entry" in node.attributes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("मुलगा आंबा खातो.", "agt(खाणे,मुलगा) obj(खाणे,आंबा)"),
        ("तो आंबा खातो.", "agt(खाणे,तो) obj(खाणे,आंबा)"),
        ("मी पुस्तक वाचले.", "agt(वाचणे,मी) obj(वाचणे,पुस्तक)"),
        ("रामने चाकूने सफरचंद कापले.", "agt(कापणे,राम) ins(कापणे,चाकू) obj(कापणे,सफरचंद)"),
        ("आईने मुलासाठी खाऊ आणला.", "agt(आणणे,आई) ben(आणणे,मुलगा) obj(आणणे,खाऊ)"),
        ("शिक्षकाने मुलीला पुस्तक दिले.", "agt(देणे,शिक्षक) gol(देणे,मुलगी) obj(देणे,पुस्तक)"),
        ("ते काल मुंबईहून पुण्याला गेले.", "agt(जाणे,तो) tim(जाणे,काल) src(जाणे,मुंबई) gol(जाणे,पुणे)"),
        ("मुले बागेत हळूहळू चालतात.", "agt(चालणे,मूल) plc(चालणे,बाग) man(चालणे,हळूहळू)"),
        ("पावसामुळे सामना थांबला.", "rsn(थांबणे,पाऊस) agt(थांबणे,सामना)"),
        ("ती शिकण्यासाठी आली.", "agt(येणे,तो) pur(येणे,शिकणे)"),
        ("तो जेवून झोपला.", "agt(झोपणे,तो) seq(झोपणे,जेवणे)"),
        ("रामाचे दोन मोठे बैल पळाले.", "pos(बैल,राम) qua(बैल,दोन) mod(बैल,मोठा) agt(पळणे,बैल)"),
        ("राम आणि सीता आले.", "and(राम,सीता) agt(येणे,राम)"),
        ("चहा किंवा दूध आणा.", "or(चहा,दूध) obj(आणणे,चहा)"),
        ("त्याने दोन किलो साखर आणली.", "agt(आणणे,तो) qua(किलो,दोन) qua(साखर,किलो) obj(आणणे,साखर)"),
        # Dative subjects
        ("मला आंबा आवडतो.", "aoj(आवडणे,मी) obj(आवडणे,आंबा)"),
        ("मला घरी जावे लागले.", "agt(जाणे,मी) plc(जाणे,घरी)"),
        # Passives
        ("चोर पोलिसांकडून पकडला गेला.", "agt(पकडणे,पोलीस) obj(पकडणे,चोर)"),
        ("चोराला पकडण्यात आले.", "obj(पकडणे,चोर)"),
        # Copulas
        ("आकाश निळे आहे.", "aoj(निळा,आकाश)"),
        ("पुस्तक हा माणसाचा मित्र आहे.", "aoj(मित्र,पुस्तक) pos(मित्र,माणूस)"),
        ("तो डॉक्टर आहे.", "aoj(डॉक्टर,तो)"),
        # Light verbs
        ("पोलिसांनी चोराला अटक केली.", "agt(करणे,पोलीस) obj(करणे,चोर) cob(करणे,अटक)"),
        ("सरकारने निकाल जाहीर केला.", "agt(करणे,सरकार) obj(करणे,निकाल) gol(करणे,जाहीर)"),
        # Reported speech
        ("मंत्री म्हणाले की पाऊस पडेल.", "agt(म्हणणे,मंत्री) obj(म्हणणे,पडणे) obj(पडणे,पाऊस)"),
        ("पाऊस पडेल, असे मंत्री म्हणाले.", "agt(म्हणणे,मंत्री) obj(म्हणणे,पडणे) obj(पडणे,पाऊस)"),
        ("पाऊस पडल्याचे त्याने सांगितले.", "agt(सांगणे,तो) obj(सांगणे,पडणे) obj(पडणे,पाऊस)"),
        # Names, participles and conditions
        ("शरद पवार यांनी पत्र लिहिले.", "nam(पवार,शरद) agt(लिहिणे,पवार) obj(लिहिणे,पत्र)"),
        ("पुणे येथे पूल कोसळला.", "plc(कोसळणे,पुणे) obj(कोसळणे,पूल)"),
        ("बँकेने दिलेले कर्ज वाढले.", "agt(देणे,बँक) obj(देणे,कर्ज) obj(वाढणे,कर्ज)"),
        ("जर तू आलास तर मी जाईन.", "con(जाणे,येणे) agt(येणे,तू) agt(जाणे,मी)"),
        ("तो थांबला कारण ती रडली.", "rsn(थांबणे,रडणे) agt(थांबणे,तो) agt(रडणे,तो)"),
        ("Google ने नवीन app आणले.", "agt(आणणे,Google) mod(app,नवीन) obj(आणणे,app)"),
    ],
)
def test_relations(text, expected):
    assert relations(text) == set(expected.split())


@pytest.mark.parametrize(
    ("text", "word", "attributes"),
    [
        ("तो वाचतो", "वाचणे", "present"),
        ("तो वाचेल", "वाचणे", "future"),
        ("तो वाचत होता", "वाचणे", "past progress"),
        ("त्याने वाचले आहे", "वाचणे", "complete present"),
        ("त्याने वाचले नाही", "वाचणे", "not past"),
        ("तो वाचणार नाही", "वाचणे", "future not"),
        ("तो वाचू शकत नाही", "वाचणे", "ability not present"),
        ("नका वाचू", "वाचणे", "imperative not"),
        ("पत्र वाचले गेले", "वाचणे", "passive past"),
        ("पाणी गरम नव्हते", "गरम", "not past"),
        ("त्याने मदत केली", "मदत करणे", "past"),
        ("घरे", "घर", "pl"),
    ],
)
def test_attributes(text, word, attributes):
    assert (entry(text).word, entry(text).attributes) == (word, ("entry", *attributes.split()))


@pytest.mark.parametrize(
    "orders",
    [
        ("तुलसीदासांनी रामायण लिहिले.", "रामायण तुलसीदासांनी लिहिले.", "रामायण लिहिले तुलसीदासांनी."),
        ("रामने काल सीतेला पुस्तक दिले", "सीतेला पुस्तक रामने काल दिले", "पुस्तक सीतेला काल रामने दिले"),
        ("पोलिसांनी चोराला अटक केली", "चोराला पोलिसांनी अटक केली", "चोराला अटक पोलिसांनी केली"),
        ("मुलगा आंबा खातो", "आंबा मुलगा खातो"),
        ("सरकारने नवी योजना जाहीर केली", "नवी योजना सरकारने जाहीर केली"),
        ("भारताने सामना जिंकला", "सामना भारताने जिंकला"),
        ("मुलांनी मैदानात क्रिकेट खेळले", "क्रिकेट मुलांनी मैदानात खेळले", "मुलांनी क्रिकेट मैदानात खेळले"),
        ("शेतकरी शेतात काम करतो", "शेतात शेतकरी काम करतो"),
        ("विद्यार्थ्यांनी शाळेत झाडे लावली", "झाडे शाळेत विद्यार्थ्यांनी लावली"),
        ("मंत्र्यांनी पुलाचे उद्घाटन केले", "पुलाचे उद्घाटन मंत्र्यांनी केले"),
    ],
)
def test_scrambled_order_gives_one_graph(orders):
    assert len({format_graph(enconvert(text)) for text in orders}) == 1


@pytest.mark.parametrize(
    ("text", "swapped"),
    [("रामने रावणाला मारले", "रावणाने रामाला मारले"), ("त्याने तिला पाहिले", "तिने त्याला पाहिले")],
)
def test_swapped_roles_give_another_graph(text, swapped):
    assert enconvert(text) != enconvert(swapped)


def test_each_sentence_has_an_entry_and_initials_end_none():
    graph = enconvert("डॉ. के. पाटील आले. पाऊस पडला.")
    assert {node.word for node in graph.nodes if "entry" in node.attributes} == {"येणे", "पडणे"}


def test_a_word_said_twice_is_two_nodes():
    graph = enconvert("राजाचा मुलगा आणि राजाची मुलगी")
    assert sorted(node.id for node in graph.nodes if node.word == "राजा") == ["01", "02"]


def test_a_long_text_with_no_sentence_ends_is_analysed_throughout():
    analysis = analyse("राजाच्या मोठ्या घरातील " * 2000)
    assert len(analysis.relations) > 0.98 * len(analysis.words)


def test_every_case_has_unl_relations():
    table = {case: labels for case, *labels in read_table("relations.tsv")}
    readings = [*lexicon().markers.values(), *lexicon().words.values()]
    assert {reading.case for reading in readings} - {""} <= table.keys()
    assert all(labels[0] in LABELS and {*labels} <= {"-", *LABELS} for labels in table.values())


def check(text):
    analysis = analyse(text)
    assert all(word.text == text[word.start : word.end] and word.root for word in analysis.words)
    assert all(label in LABELS and head != end for label, head, end in analysis.relations)
    assert len(analysis.relations) == len(analysis.graph.relations)
    assert bool(analysis.graph.nodes) == bool(analysis.words)
    assert len(format_graph(analysis.graph).splitlines()) > len(analysis.relations) + 1
    vocabulary = Vocabulary()
    (direct,) = skeletons([text], vocabulary)
    assert contents(direct) == contents(to_skeleton(analysis.graph, vocabulary))


def contents(skeleton):
    relations = zip(*(skeleton.relations[column::3] for column in range(3)), strict=True)
    return sorted(skeleton.words), sorted(relations), sorted(skeleton.negated)


CLOSED = [word for word, reading in lexicon().words.items() if reading.tag not in ("NOUN", "ADJ")]
OPEN = (
    "राम रामने घराला घराचे घरातील मोठा केले करून केलेले करण्याचा असल्याचे असलेला असताना झाली "  # noqa: SIM905
    'म्हणाला काम यांनी आणि की असे आहे नाही मध्ये ते 12 किलो , . - " ?'.split()
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(OPEN) | st.sampled_from(CLOSED), max_size=14).map(" ".join))
def test_any_order_of_words_gives_a_sound_graph(text):
    check(text)


@given(st.text(st.characters(min_codepoint=0x900, max_codepoint=0x97F) | st.characters()))
def test_any_text_gives_a_sound_graph(text):
    check(text)
