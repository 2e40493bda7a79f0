#version 330 core
in vec2 screen;

out vec4 pixel;

void main() {
    float glow = exp(-1.3 * dot(screen, screen * vec2(1.6, 0.8)));
    pixel = vec4(mix(vec3(0.04, 0.045, 0.07), vec3(0.16, 0.18, 0.26), glow), 1.0);
}
