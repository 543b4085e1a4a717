"""What agents' streams say of their conversations: where each stands, who owes what, and who may move.

Each function takes the streams by the agents' names, and gives those names where a stream says "Self".
"""
