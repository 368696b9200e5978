"""The graph editor.

`work.py` is one state of a student's graph, `edits.py` makes the next, and `editor.py` keeps their
history. `answers.py` and `explanations.py` say what follows from the graph. The scripts beside
`workbench.py` draw all that and report gestures.
"""
