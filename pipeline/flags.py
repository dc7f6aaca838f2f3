"""The flags that all commands which judge pairs share."""

import argparse
from typing import get_args

from ..models.settings import JudgeAs, Method, Settings
from .passage_flags import add_passage_arguments, passage_settings


def add_settings_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("judging")
    group.add_argument(
        "--method",
        choices=get_args(Method),
        default="best",
        help="best (the default), or the papers' methods as published",
    )
    group.add_argument(
        "--classes",
        type=int,
        choices=(2, 3),
        help="2 for P and NP, 3 for SP too (default: the most that the model has)",
    )
    group.add_argument(
        "--language", metavar="CODE", help="for records that name none (default: detected)"
    )
    group.add_argument("--models", metavar="DIR", help="models to lay over the shipped ones")
    group.add_argument(
        "--synonyms",
        metavar="FILE",
        action="append",
        default=[],
        help="more Marathi synonyms; may be repeated",
    )
    group.add_argument(
        "--encoder",
        metavar="NAME_OR_FOLDER",
        help="a sentence-transformers model to ask about doubtful pairs: slower, more accurate",
    )
    group.add_argument(
        "--judge-as",
        choices=get_args(JudgeAs),
        default="auto",
        help="auto (the default) judges a pair whole unless a text has over three sentences",
    )
    add_passage_arguments(parser)


def settings_from(arguments: argparse.Namespace) -> Settings:
    return Settings(
        method=arguments.method,
        classes=arguments.classes,
        language=arguments.language,
        models=arguments.models,
        synonyms=tuple(arguments.synonyms),
        encoder=arguments.encoder,
        judge_as=arguments.judge_as,
        passages=passage_settings(arguments),
    )
