"""All that a plugin imports. These names stay compatible from release to release."""

from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.language.refusals import beyond_english
from workbench.domain.message import Message, Private, caution, problem
from workbench.domain.task_traits import task_names
from workbench.paths import cache_folder
from workbench.sdk.categories import as_numbers, match_categories
from workbench.sdk.chatbot_connection import ChatbotConnection
from workbench.sdk.checks import check_model, check_perturbation, check_scorer
from workbench.sdk.connection import Connection
from workbench.sdk.errors import ModelError, NoReply, StepError
from workbench.sdk.estimators import wrap_estimator
from workbench.sdk.functions import wrap_function
from workbench.sdk.images import open_deep_image, open_image
from workbench.sdk.loaders import LanguageModel, Loader, Model, ModelInfo, Prediction
from workbench.sdk.perturbations import ColumnProfile, Draws, ImagePerturbation, Perturbation
from workbench.sdk.plugin import Plugin, Setting
from workbench.sdk.replies import Mark, ReplyScorer, is_refusal, refusal, wrap_chat, wrap_transformer
from workbench.sdk.scorers import Scorer
from workbench.sdk.searches import Found, Search, Target
from workbench.sdk.shifts import Population, Shift
from workbench.sdk.transport import Response, Transport

__all__ = [
    "ChatbotConnection",
    "ColumnProfile",
    "Connection",
    "Conversation",
    "Draws",
    "Found",
    "ImagePerturbation",
    "LanguageModel",
    "Loader",
    "Mark",
    "Message",
    "Model",
    "ModelError",
    "ModelInfo",
    "NoReply",
    "Perturbation",
    "Plugin",
    "Population",
    "Prediction",
    "Private",
    "Reply",
    "ReplyScorer",
    "Response",
    "Scorer",
    "Search",
    "Setting",
    "Shift",
    "StepError",
    "Target",
    "Transport",
    "as_numbers",
    "beyond_english",
    "cache_folder",
    "caution",
    "check_model",
    "check_perturbation",
    "check_scorer",
    "is_refusal",
    "match_categories",
    "open_deep_image",
    "open_image",
    "problem",
    "refusal",
    "task_names",
    "wrap_chat",
    "wrap_estimator",
    "wrap_function",
    "wrap_transformer",
]
