"""How creatures walk, on a floor and between floors."""
