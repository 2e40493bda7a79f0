// Between linear light and the sRGB numbers that a picture holds.
#pragma once

vec3 srgb_to_linear(vec3 color) {
    color = max(color, 0.0);
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), greaterThan(color, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 color) {
    color = max(color, 0.0);
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
}

// Leaves ordinary colours alone, and rolls brighter ones off towards white in place of clipping them.
vec3 tone_map(vec3 color) {
    const float knee = 0.8;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float excess = peak - knee;
    float shown = knee + (1.0 - knee) * excess / (excess + 1.0 - knee);
    return mix(color * (shown / peak), vec3(shown), excess / (excess + 6.0));
}
