"""Keeps the table's game in the store, and takes it up again after a restart."""

import zlib
from contextlib import suppress

from companion.store.database import Database, StoreError
from companion.store.live_table import Following, following, save_following
from companion.store.patience_games import PatienceGames
from companion.store.patience_series import DealInPlayError
from companion.store.saved_game import ChosenRules, DamagedGameError, GameSource, SavedGame
from pyramid_core import InputError
from pyramid_core.patience.follow import Follower


class Saver:
    """A game gets its own row with its first move. If the store fails, play goes on in memory."""

    def __init__(
        self, database: Database, follower: Follower, preset: str, saved: SavedGame | None = None
    ) -> None:
        self.follower, self.preset, self.saved = follower, preset, saved
        self.source: GameSource = "table"
        self.in_series = True
        self.trouble: str | None = None
        self.left_behind: SavedGame | None = None
        """The unfinished game that the present deal took the place of."""
        self.series_question: str | None = None
        """Why this game has no row yet: it would end a deal of the series."""
        self._database, self._games = database, PatienceGames(database)
        self._deals = follower.deals
        self._following: Following | None = None

    @staticmethod
    def of_game(database: Database, saved: SavedGame) -> "Saver":
        return Saver(database, saved.follow(), saved.preset, saved)

    @staticmethod
    def resume(database: Database) -> "Saver":
        """Whatever was last being followed, as the store has it now."""
        (rules, preset), game_id, text = following(database)
        saved = PatienceGames(database).get(game_id) if game_id else None
        try:
            if saved and not saved.ended:
                return Saver.of_game(database, saved)
            saver = Saver(database, Follower.loads(text) if text else Follower(rules), preset)
        except (DamagedGameError, InputError) as error:
            saver = Saver(database, Follower(rules), preset)
            saver.trouble = f"The game that was being followed could not be taken up. {error}"
        if saver.follower.has_moves:  # It has no row yet, so a question about the series was open.
            saver.keep()
        return saver

    @property
    def is_ended(self) -> bool:
        return self.saved is not None and self.saved.ended

    @property
    def revision(self) -> int:
        """Changes with whatever a player could be answering. It outlasts a restart, as their page does."""
        follower = self.follower
        position = follower.position
        cards = position and (position.pyramid, position.piles, position.pass_number)
        shown = (cards, follower.rules, follower.question, follower.actions, follower.swaps)
        return zlib.crc32(repr((shown, self.saved and self.saved.id, self.is_ended)).encode())

    def is_out_of_date(self) -> bool:
        """Whether the game has been mended, reopened or deleted from another page."""
        if self.saved is None:
            return False
        try:
            return self._games.get(self.saved.id) != self.saved
        except StoreError:
            return False  # the next save will tell of it

    def leave(self) -> SavedGame | None:
        """The game, if it is unfinished. Only the player ends it, or takes it up again."""
        with suppress(StoreError):  # the next save will tell of it
            if self.series_question and self._following and self._following.follower:
                unanswered = Follower.loads(self._following.follower)
                game_id = self._games.create(
                    unanswered, source=self.source, preset=self.preset, in_series=False
                )
                self.saved = self._games.get(game_id)
            if self.saved and not self.is_ended:
                self._games.set_aside(self.saved)
        return self.saved if self.saved and not self.saved.is_finished else None

    def keep(self, *, may_end_deal: bool = False, at_once: bool = False) -> None:
        """`at_once` gives the game its row though no move has been made."""
        if self._deals not in (0, self.follower.deals):
            self.left_behind, self.saved, self.in_series = self.leave(), None, True
        self._deals = self.follower.deals
        if self.is_ended:
            return
        text = self.follower.dumps()
        try:
            with self._database.write():
                if self.is_out_of_date():
                    return
                saved = self._save_game(text, may_end_deal, at_once or may_end_deal)
                chosen = ChosenRules.of(self.follower.rules, self.preset)
                now = Following(chosen, saved.id) if saved else Following(chosen, None, text)
                if now != self._following:
                    save_following(self._database, now)
        except (StoreError, InputError) as error:
            self.trouble = f"This game is not being saved. {error}"
        else:
            self.saved, self._following, self.trouble = saved, now, None

    def keep_outside_the_series(self) -> None:
        self.in_series = False
        self.keep(at_once=True)

    def end(self) -> None:
        self.keep(at_once=True)
        if self.saved is None:
            raise InputError(self.series_question or self.trouble or "No game is under way.")
        self._games.finish(self.saved.id)
        self.saved = self._games.get(self.saved.id)

    def end_left_behind(self) -> None:
        if self.left_behind:
            self._games.finish(self.left_behind.id)
            self.left_behind = None
            self.keep()

    def _save_game(self, text: str, may_end_deal: bool, at_once: bool) -> SavedGame | None:
        was_asking, self.series_question = self.series_question is not None, None
        if self.saved:
            if (text, self.preset) == (self.saved.follower, self.saved.preset):
                return self.saved
            self._games.save(self.saved.id, self.follower, preset=self.preset)
            return self._games.get(self.saved.id)
        if self.follower.position is None or not (self.follower.has_moves or at_once or was_asking):
            return None
        try:
            game_id = self._games.create(
                self.follower,
                source=self.source,
                preset=self.preset,
                in_series=self.in_series,
                may_end_deal=may_end_deal,
            )
        except DealInPlayError as question:
            self.series_question = str(question)
            return None
        self.left_behind = None if may_end_deal else self.left_behind
        return self._games.get(game_id)
