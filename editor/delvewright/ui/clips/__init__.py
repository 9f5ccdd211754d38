"""Records a stretch of play as a GIF or an asciicast."""
