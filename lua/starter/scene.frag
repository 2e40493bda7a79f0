#version 330 core
in vec3 world_normal;

uniform vec3 paint; // from the node's values

out vec4 pixel;

void main() {
    float light = 0.05 + max(dot(normalize(world_normal), normalize(vec3(-1.0, 2.0, 2.0))), 0.0);
    pixel = vec4(pow(paint * light, vec3(1.0 / 2.2)), 1.0);
}
