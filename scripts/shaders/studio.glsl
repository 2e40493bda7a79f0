// A photographer's studio: a warm lamp, a cool one from behind, and a soft sky.
#pragma once

const vec3 KEY = normalize(vec3(-0.5, 0.75, 0.6)), KEY_COLOR = vec3(1.0, 0.92, 0.8);
const vec3 RIM = normalize(vec3(0.85, 0.1, -0.4)), RIM_COLOR = vec3(0.35, 0.55, 1.0);

vec3 sky(vec3 direction) { return mix(vec3(0.03, 0.025, 0.04), vec3(0.2, 0.24, 0.32), direction.y * 0.5 + 0.5); }

// Paint under a clear coat. The vectors need not have unit length.
vec3 studio_light(vec3 paint, vec3 normal, vec3 to_eye) {
    normal = normalize(normal);
    to_eye = normalize(to_eye);
    vec3 diffuse = sky(normal) + 1.5 * KEY_COLOR * max(dot(normal, KEY), 0.0) + RIM_COLOR * max(dot(normal, RIM), 0.0);

    vec3 mirrored = reflect(-to_eye, normal);
    vec3 coat = 2.0 * sky(mirrored) + 40.0 * KEY_COLOR * smoothstep(0.93, 0.99, dot(mirrored, KEY))
              + 8.0 * RIM_COLOR * smoothstep(0.7, 0.95, dot(mirrored, RIM));
    float fresnel = 0.04 + 0.96 * pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 5.0);
    return mix(paint * diffuse, coat, fresnel);
}

// The picture holds just what a shader writes, so it is here that light is compressed and gamma applied.
vec4 to_screen(vec3 light) { return vec4(pow(1.0 - exp(-1.3 * light), vec3(1.0 / 2.2)), 1.0); }
