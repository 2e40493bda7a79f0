#pragma once

// From 0 to 1. lua/vaolab/inspector/theme.lua has the same stops, for the legend.
vec3 heat(float amount) {
    const vec3 stops[5] = vec3[](vec3(32, 36, 92), vec3(114, 42, 140), vec3(208, 68, 96), vec3(250, 148, 48),
                                 vec3(252, 244, 160));
    float place = clamp(amount, 0.0, 1.0) * 4.0;
    int below = min(int(place), 3);
    return mix(stops[below], stops[below + 1], place - float(below)) / 255.0;
}
