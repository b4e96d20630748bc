"""Settling up alone, from books that were kept elsewhere. Nothing is saved."""

from flask import Blueprint, render_template, request

from companion.night import settling
from companion.web.poker_night import forms
from pyramid_core import InputError
from pyramid_core.poker.text.typed_books import MAX_BOOKS_TEXT, settle_books
from pyramid_core.text import decode

blueprint = Blueprint("books", __name__, url_prefix="/poker/settle-up")


@blueprint.get("")
def index() -> str:
    return render_template("poker_night/books.html")


@blueprint.post("")
def settle() -> str:
    text = request.form.get("books", "")
    if file := request.files.get("file"):
        content = file.read(MAX_BOOKS_TEXT + 1)
        if len(content) > MAX_BOOKS_TEXT:
            raise InputError(f"that file is too large for one night: the limit is {MAX_BOOKS_TEXT:,} bytes")
        text = decode(content)
    settled = settle_books(text, currency=forms.typed("currency"), in_cents=bool(forms.typed("cents")))
    payments = [settling.Payment(*payment) for payment in settled.payments]
    chat = settling.as_text("Poker night", settled.nets, settled.money, payments)
    return render_template("poker_night/books.html", text=text, settled=settled, chat=chat)
