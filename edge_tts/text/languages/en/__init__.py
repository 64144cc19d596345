"""English."""

from edge_tts.text.languages import Phrases

PHRASES = Phrases(
    short=(
        "Hello, the house is ready.",
        "Someone left the garage door open.",
        "It will be cold this evening.",
    ),
    live="The washing machine has finished and the clothes are ready to hang.",
    file="The washing machine has finished its work.",
    health_check="The system is working, and this is a test.",
    sound_check="This is the test phrase. If you hear it, the sound works.",
)
