#version 330 core
in vec3 FragPos;
flat in vec3 Tint;

uniform vec3 lightDir;

out vec4 FragColor;

void main() {
    vec3 facet = normalize(cross(dFdx(FragPos), dFdy(FragPos)));
    float diffuse = max(dot(facet, normalize(lightDir)), 0.0);
    FragColor = vec4(pow(Tint * (0.03 + diffuse), vec3(1.0 / 2.2)), 1.0);
}
