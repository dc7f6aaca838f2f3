from itertools import chain, product

import numpy as np
import pytest

from paryay.models.languages.synonyms import load_synonyms
from paryay.models.measures import measure_all, prepare_sentences, unl


def measures(source, suspect, synonyms=None):
    """Also checks that none depends on which text comes first."""
    texts = [source, suspect, suspect, source]
    found = unl.measure(prepare_sentences(texts, "mr", extended=True, synonyms=synonyms))
    assert all(values[0] == values[1] for values in found.values())
    return {name: values[0] for name, values in found.items()}


@pytest.mark.parametrize(
    "pair",
    [
        "पोलिसांनी चोराला पकडले | चोराने पोलिसांना पकडले",
        "पोलिसांनी चोराला पकडले | पोलीस चोराकडून पकडले गेले",
        "भारताने पाकिस्तानला हरवले | पाकिस्तानने भारताला हरवले",
        "भारताने काल ऑस्ट्रेलियावर विजय मिळवला | ऑस्ट्रेलियाने काल भारतावर विजय मिळवला",
        "भारताने इंग्लंडचा पाच गडी राखून पराभव केला | इंग्लंडने भारताचा पाच गडी राखून पराभव केला",
        "भारताने इंग्लंडचा पराभव केला | इंग्लंडने भारताला हरवले",
        "कुत्रा माणसाला चावला | माणूस कुत्र्याला चावला",
        "वाघ हरणाला खातो | हरीण वाघाला खाते",
        "शिक्षकांनी विद्यार्थ्यांना बक्षीस दिले | विद्यार्थ्यांनी शिक्षकांना बक्षीस दिले",
        "भाजपने काँग्रेसवर जोरदार टीका केली | काँग्रेसने भाजपवर जोरदार टीका केली",
        "रमेशने सुरेशकडून पैसे घेतले | सुरेशने रमेशकडून पैसे घेतले",
        "रमेशने सुरेशचे पुस्तक चोरले | सुरेशने रमेशचे पुस्तक चोरले",
        "राम श्यामला मारतो | श्याम रामला मारतो",
        "रामला सीता आवडते | सीतेला राम आवडतो",
        "राम श्यामपेक्षा उंच आहे | श्याम रामपेक्षा उंच आहे",
        "त्याने तिला फसवले | तिने त्याला फसवले",
        "मी तुला मदत केली | तू मला मदत केलीस",
        "झुबेरने फर्नांडोला धमकावले | फर्नांडोने झुबेरला धमकावले",
        "नेहाने पूजाला बोलावले | पूजाने नेहाला बोलावले",
        "कविताने गीताला पत्र लिहिले | गीताने कविताला पत्र लिहिले",
        "विकासने आनंदला मारले | आनंदने विकासला मारले",
        "शरद पवार यांनी नितीन गडकरी यांचा सत्कार केला | नितीन गडकरी यांनी शरद पवार यांचा सत्कार केला",
        "मालकाने नोकराविरुद्ध तक्रार दाखल केली | नोकराने मालकाविरुद्ध तक्रार दाखल केली",
        "बँकेने कंपनीला कर्ज दिल्याचे त्यांनी सांगितले | कंपनीने बँकेला कर्ज दिल्याचे त्यांनी सांगितले",
        "ट्रकने दुचाकीला धडक दिली | दुचाकीने ट्रकला धडक दिली",
        "आईने मुलाला उठवून शाळेत पाठवले | मुलाने आईला उठवून शाळेत पाठवले",
        "सरकारने शेतकऱ्यांना मदत करण्याचे ठरवले | शेतकऱ्यांनी सरकारला मदत करण्याचे ठरवले",
        "मुलगा वडिलांवर रागावला | वडील मुलावर रागावले",
        "पोलिसांनी आरोपीला शहरात अटक केली | आरोपीने पोलिसांना शहरात अटक केली",
    ],
)
def test_swapped_roles_are_found(pair):
    assert measures(*pair.split("|"))["roles_swapped"] == 1


@pytest.mark.parametrize(
    "pair",
    [
        "पोलिसांनी चोराला पकडले | चोराला पोलिसांनी पकडले",
        "पोलिसांनी चोराला पकडले | चोर पोलिसांकडून पकडला गेला",
        "पोलिसांनी चोराला अटक केली | चोराला पोलिसांकडून अटक करण्यात आली",
        "भारताने इंग्लंडचा पराभव केला | इंग्लंडचा भारताकडून पराभव झाला",
        "भारताने इंग्लंडला हरवले | इंग्लंड भारताकडून पराभूत झाला",
        "रामने सीतेशी लग्न केले | सीतेने रामाशी लग्न केले",
        "मोदी पवारांना भेटले | पवार मोदींना भेटले",
        "मोदींनी पवारांची भेट घेतली | पवारांनी मोदींची भेट घेतली",
        "रामने श्यामला पैसे दिले | श्यामने रामकडून पैसे घेतले",
        "रामने श्यामला मारले आणि श्यामने रामला मारले | श्यामने रामला मारले",
        "मांजर उंदीर खाते | उंदीर मांजर खाते",
        "मुंबई ही राजधानी आहे | राजधानी मुंबई आहे",
    ],
)
def test_the_same_deed_said_another_way_is_no_swap(pair):
    assert measures(*pair.split("|"))["roles_swapped"] == 0


@pytest.mark.parametrize(
    ("pair", "differs"),
    [
        ("सरकारने निर्णय घेतला | सरकारने निर्णय घेतला नाही", True),
        ("पाणी स्वच्छ आहे | पाणी साफ नाही", True),
        ("तो आला पण बोलला नाही | तो आला नाही पण बोलला", True),
        ("त्याने पाहिले नाही | त्याने बघितले नव्हते", False),
        ("तो आला | तो आला पण बोलला नाही", False),
    ],
)
def test_negation_counts_on_a_shared_predicate(pair, differs):
    assert measures(*pair.split("|"))["unl_negation"] == differs


@pytest.mark.parametrize(
    "suspect",
    ["शासनाने रुग्णालय बांधले", "सरकारने इस्पितळ उभारले", "सरकारने रूग्णालय बांधले", "सरकारने रुग्नालय बांधले"],
)
def test_synonyms_and_misspellings_still_match(suspect):
    found = measures("सरकारने रुग्णालय बांधले", suspect)
    assert found["unl_words_least"] == found["unl_relations_least"] == 1


def test_a_users_synonyms_reach_the_measure(tmp_path):
    (tmp_path / "mine.txt").write_text("होडी तराफा\n", encoding="utf-8")
    pair = ("होडी बुडाली", "तराफा बुडाला")
    assert measures(*pair)["unl"] == 0
    assert measures(*pair, load_synonyms([tmp_path / "mine.txt"]))["unl"] == pytest.approx(1.35 / 2)


def test_rival_spellings_give_the_same_measures():
    source = "बँकेने स्वतःच्या ग्रँडस्लॅम संबंधांवर २५ अहवाल दिले"
    rival = "बंकेने स्वत:च्या ग्रंडस्लॅम सम्बन्धांवर 25 अह\u200cवाल दिले"
    found = measure_all(prepare_sentences([source, source, source, rival], "mr", extended=True))
    assert all(np.array_equal(values[0], values[1]) for values in found.values())


def test_a_pair_is_measured_alike_whatever_else_is_in_its_batch():
    sentences = ["", "घर", "आणि", "रामने श्यामला मारले", "श्यामने रामला मारले", "तो आला. तो बोलला नाही."]
    # Padded, to make more distinct texts than are parsed at once.
    texts = [text + " " * n for n, text in enumerate(chain(*product(sentences, repeat=2)))]
    batch = unl.measure(prepare_sentences(texts, "mr", extended=True))
    for place, pair in enumerate(zip(texts[::2], texts[1::2], strict=True)):
        assert {name: values[place] for name, values in batch.items()} == measures(*pair)


def test_an_empty_batch_has_empty_measures():
    assert unl.measure(prepare_sentences([], "mr"))["unl"].shape == (0,)


def test_other_languages_have_no_unl():
    assert unl.measure(prepare_sentences(["वह आया", "वह गया"], "hi")) == {}
