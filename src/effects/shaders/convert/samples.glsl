// A picture's 16-bit samples. TOP_CODE is the largest code of an integer one, which lies above SHIFT unused bits.

#if SAMPLE_BYTES == 2
uint in_byte_order(uint word) {
#ifdef BIG_ENDIAN
    return (word >> 8 | word << 8) & 0xFFFFu;
#else
    return word;
#endif
}

// Codes pass through all 16 bits both ways, so a device with 16-bit planes and one without give the same ones.
float value_of_word(uint word) {
    word = in_byte_order(word);
#ifdef FLOAT_SAMPLES
    return unpackHalf2x16(word).x;
#else
    return float(((word >> SHIFT & TOP_CODE) * 0xFFFFu + TOP_CODE / 2u) / TOP_CODE) / 65535.0;
#endif
}

uint word_of_value(float value) {
#ifdef FLOAT_SAMPLES
    return in_byte_order(packHalf2x16(vec2(value, 0)));
#else
    return in_byte_order((uint(value * 65535.0 + 0.5) * TOP_CODE + 0x7FFFu) / 0xFFFFu << SHIFT);
#endif
}
#endif
