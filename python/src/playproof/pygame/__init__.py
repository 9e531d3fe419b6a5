"""Plays a pygame game that has never heard of Playproof. docs/how-to/pygame.md is its manual.

The binary carries these files, and starts `launch.py` in the game's own interpreter. They use only
pygame and the standard library of Python 3.9, and import each other by relative names.

| Job | Modules |
|---|---|
| The protocol | `_main`, `_session`, `_snapshots`, `_wire`, `_program`, `_failures` |
| The game's source | `_sources`, `_facts`, `_instrument`, `_code` |
| The machine | `_machine`, `_threads`, `_pacing`, `_clocks`, `_randomness`, `_display` |
| Sound | `_mixer`, `_sounds`, `_music` |
| Input | `_keys`, `_events`, `_devices`, `_labels` |
| Observing | `_observer`, `_scopes`, `_census`, `_shapes`, `_entities`, `_values` |
| Safety | `_home`, `_overlay`, `_file_calls`, `_landlock`, `_blocked`, `_programs`, `_network` |
"""
