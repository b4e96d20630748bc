"""Keeps the followed game in the store."""

from companion.store.database import StoreError
from companion.store.patience_games import PatienceGames
from companion.store.saved_game import SavedGame
from pyramid_core import InputError
from pyramid_core.patience.follow.follower import Follower


class Saver:
    """A game is saved from its first move. A store that fails is reported, and play goes on in memory."""

    def __init__(self, games: PatienceGames, follower: Follower, saved: SavedGame | None) -> None:
        self.saved = saved
        self.trouble: str | None = None
        self._games, self._follower, self._deal = games, follower, follower.deals

    def is_out_of_date(self, saved: SavedGame) -> bool:
        """Whether the game has been played on, ended or deleted from another page."""
        try:
            now = self._games.get(saved.id)
        except StoreError:
            return False  # the next save will tell of it
        return now is None or now.revision != saved.revision

    def keep(self) -> None:
        try:
            if self._deal != self._follower.deals:
                self._leave_the_last_game()
            self._save(self._follower)
            self.trouble = None
        except (StoreError, InputError) as error:
            self.trouble = f"This game is not being saved. {error}"

    def _leave_the_last_game(self) -> None:
        last, self.saved, self._deal = self.saved, None, self._follower.deals
        if last and not last.is_finished:
            self._games.finish(last.id)

    def _save(self, follower: Follower) -> None:
        game, saved = follower.game(), self.saved
        if game is None or not (saved or follower.has_moves):
            return
        if saved is None:
            self.saved = self._games.get(self._games.create(game, source="camera", may_end_deal=True))
        elif (saved.start, saved.moves) != (game.start.one_line(), list(map(str, game.moves))):
            self._games.save(saved.id, game)
            self.saved = self._games.get(saved.id)
