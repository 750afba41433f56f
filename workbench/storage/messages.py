"""What can go wrong with a study's file, a packet or a file being saved; and old studies' sentences."""

from pathlib import Path

from workbench.domain.message import Message, Private, note, problem
from workbench.domain.wording import counted, quoted, shortened


@note
def legacy_text(text: str, example: Private[str] = None) -> str:
    """A sentence of a format-1 study, which stored no kinds."""
    return text + (example or "")


@note
def legacy_private_text(text: Private[str]) -> str:
    """One that may quote a case or a path."""
    return text or "A note from an earlier version may quote a case, so it is shown only in the study."


@problem
def study_not_found(path: Private[Path]) -> str:
    return f"The study {quoted(path)} was not found." if path else "The study was not found."


@problem
def not_a_study(name: str) -> str:
    return f"{quoted(name)} is not a study file."


@problem
def damaged_entries(entries: int) -> str:
    return f"{counted(entries, 'damaged change')}. Ask for a new copy."


@problem
def damaged(name: str) -> str:
    return f"{quoted(name)} is damaged or incomplete. Ask for a new copy."


@problem
def cases_missing(name: str) -> str:
    return f"{quoted(name)} is damaged: some cases are missing. Ask for a new copy."


@problem
def newer_study(name: str, found: int, known: int) -> str:
    return (
        f"{quoted(name)} was saved by a newer Evaluation Workbench (study format {found}; this one reads "
        f"up to {known}). Update the program to open it."
    )


@problem
def open_elsewhere(name: str) -> str:
    return f"{quoted(name)} is open in another window or command. Close it there first."


@problem
def held_by_another(name: str, user: Private[str], computer: Private[str]) -> str:
    who = shortened(user, 40) if user else "someone else"
    where = f" on the computer {quoted(shortened(computer, 40))}" if computer else ""
    return (
        f"{quoted(name)} is being worked on by {who}{where}. Only one person can change a study at a time. "
        "Ask them to close it, or work on a copy."
    )


@problem
def changed_elsewhere(name: str) -> str:
    return (
        f"Someone else has changed {quoted(name)} since you opened it, so your last change was not saved. "
        "Close the study and open it again."
    )


@problem
def change_did_not_fit(name: str) -> str:
    return f"The disk is full, so the last change to {quoted(name)} was not saved. The rest is intact."


@problem
def read_only(name: str) -> str:
    return f"{quoted(name)} cannot be changed where it is. Save a copy elsewhere and work on that."


@problem
def cannot_open(name: str) -> str:
    return f"{quoted(name)} cannot be opened or changed where it is. Copy it to another folder."


@problem
def busy(name: str) -> str:
    return f"{quoted(name)} is in use by another program. Try again when that has finished."


@problem
def disk_failed(name: str) -> str:
    return (
        f"The disk that holds {quoted(name)} failed, is full or was disconnected. The last change was not "
        "saved. If it is a network drive, reconnect and open the study again."
    )


@problem
def cannot_save(name: str, cause: Message) -> str:
    remedy = "Close it there, or choose another name" if cause.has(file_protected) else "Choose another place"
    return f"{quoted(name)} cannot be saved: {cause}. {remedy}."


def _folder(folder: Path | None) -> str:
    return f"the folder {quoted(folder)}" if folder else "its folder"


@problem
def no_folder(folder: Private[Path]) -> str:
    return f"{_folder(folder)} does not exist"


@problem
def folder_protected(folder: Private[Path]) -> str:
    return f"{_folder(folder)} cannot be written to"


@problem
def disk_full() -> str:
    return "the disk is full"


@problem
def disk_full_or_failed() -> str:
    return "the disk is full or has failed"


@problem
def file_protected() -> str:
    return "it is open in another program, or protected"


@problem
def system_refused(words: Private[str]) -> str:
    return (words or "the system refused").lower()


@problem
def is_a_folder(path: Private[Path]) -> str:
    return f"{quoted(path) if path else 'That'} is a folder. Give the name of a file."


@problem
def cannot_read(name: str, cause: Message) -> str:
    return f"{quoted(name)} cannot be read: {cause}."


@problem
def not_a_packet(name: str) -> str:
    return f"{quoted(name)} is neither a rating packet nor a file of ratings saved from one."


@problem
def newer_packet(name: str) -> str:
    return f"{quoted(name)} was made by a newer Evaluation Workbench. Update the program to open it."


@problem
def holds_ratings(name: str) -> str:
    return f"{quoted(name)} holds ratings to merge. Open the study, and go to Rating."


@problem
def rating_not_saved(name: str, cause: Message) -> str:
    return (
        f"That was not saved, since {quoted(name)} cannot be written to: {cause}. "
        "Use “Save a copy” and go on in the copy."
    )


@problem
def is_a_study(name: str) -> str:
    return f"{quoted(name)} is a study, which this file would replace. Choose another name."
