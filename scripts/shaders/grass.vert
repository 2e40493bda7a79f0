#version 330 core

in vec2 position; // across the blade, -1 to 1, and along it, 0 to 1
in vec2 root;     // for each instance, as is the next
in vec4 traits;

uniform mat4 view_projection;
uniform float time;

out vec3 color;

void main() {
    float heading = traits.x * 6.283, along = position.y;
    float height = mix(0.3, 0.6, traits.y) * (1.0 + 0.25 * sin(root.x * 1.3) * cos(root.y * 1.1));
    float gust = sin(time * 1.7 - root.x * 0.9 - root.y * 0.5) + 0.4 * sin(time * 3.1 - root.x * 2.3);
    vec2 side = vec2(cos(heading), sin(heading));
    vec2 lean = vec2(-side.y, side.x) * traits.z * 0.5 + vec2(0.25, 0.1) * (gust + 0.8);
    vec2 ground = root + side * position.x * 0.018 + lean * height * along * along;
    gl_Position = view_projection * vec4(ground.x, height * along, ground.y, 1.0);

    vec3 tip = mix(vec3(0.4, 0.66, 0.18), vec3(0.82, 0.8, 0.38), traits.w * traits.w);
    color = mix(vec3(0.06, 0.14, 0.04), tip * (0.95 + 0.1 * gust), along);
}
