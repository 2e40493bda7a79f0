#version 330 core
// A Gaussian blur in one direction, of the pixels that are brighter than the threshold.

in vec2 uv;

uniform sampler2D source;
uniform vec2 direction, resolution;
uniform float threshold = -1.0;

out vec4 fragment;

void main() {
    // Steps are a share of the height, so that the glow looks the same at any size.
    vec2 stride = direction * vec2(resolution.y / resolution.x, 1.0) * 0.006;
    vec4 sum = vec4(0.0);
    for (int i = -12; i <= 12; i++) {
        vec3 color = texture(source, uv + stride * float(i)).rgb;
        color *= smoothstep(threshold, threshold + 0.2, max(color.r, max(color.g, color.b)));
        sum += vec4(color, 1.0) * exp(float(-i * i) / 50.0);
    }
    fragment = sum / sum.a;
}
