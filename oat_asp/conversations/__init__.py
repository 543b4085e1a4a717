"""What agents' streams say of their conversations: where each stands, who owes what, and who may move.

Each function takes the streams by the agents' names, and gives those names where a stream says "Self".
"""

from oat_asp.conversations.commitments import Commitment, commitments
from oat_asp.conversations.moves import Conversation, Move, conversations, open_moves

__all__ = ["Commitment", "Conversation", "Move", "commitments", "conversations", "open_moves"]
