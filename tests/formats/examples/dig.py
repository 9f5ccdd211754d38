def dig(seed, width, height, span=3, wall="#"):
    return [wall * (span + 2), *[wall + "." * span + wall] * 3, wall * (span + 2)]
