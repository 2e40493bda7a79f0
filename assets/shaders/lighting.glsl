// Metallic-roughness shading in a studio: a key light, a weak light at the camera, and a sky over a floor.
#pragma once

uniform vec3 light_direction = vec3(-0.4, 0.75, 0.55); // towards the key light
uniform vec3 light_color = vec3(0.85, 0.81, 0.74);
uniform vec3 sky_color = vec3(0.40, 0.44, 0.52);
uniform vec3 ground_color = vec3(0.15, 0.13, 0.12);

struct Surface {
    vec3 color;  // linear
    vec3 normal; // of unit length
    float metallic, roughness, occlusion;
};

// What a surface sees around `direction`. The horizon is sharp in a mirror, and gone at a `blur` of 1.
vec3 environment(vec3 direction, float blur) {
    float width = mix(0.03, 1.2, blur);
    vec3 sky = sky_color * mix(1.9 - 1.3 * direction.y, 1.0, blur);
    return mix(ground_color, sky, smoothstep(-width, width, direction.y));
}

// GGX with Smith's shadowing, times pi so that a light of 1 shows a white matte surface as 1.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
    float alpha = max(roughness * roughness, 0.02);
    float lit = max(dot(normal, to_light), 0.0), seen = max(dot(normal, to_eye), 0.001);
    vec3 halfway = to_eye + to_light;
    float aligned = dot(normal, halfway);
    float spread = 1.0 + (alpha * alpha - 1.0) * aligned * aligned / max(dot(halfway, halfway), 1e-6);
    return lit * alpha * alpha / (spread * spread) * 0.5 / mix(2.0 * lit * seen, lit + seen, alpha);
}

// The linear light that leaves towards the eye. `sunlit` is 0 in the key light's shadow and 1 outside it.
vec3 shade(Surface surface, vec3 to_eye, float sunlit) {
    vec3 normal = surface.normal, to_light = normalize(light_direction), key = light_color * sunlit;
    float seen = clamp(dot(normal, to_eye), 0.0, 1.0), grazing = (1.0 - seen) * (1.0 - seen);
    vec3 reflectance = mix(vec3(0.04), surface.color, surface.metallic);
    vec3 fresnel = mix(reflectance, vec3(1.0), grazing * grazing * (1.0 - seen) * (1.0 - surface.roughness));
    float fill = 0.18 * seen;

    vec3 diffuse = key * max(dot(normal, to_light), 0.0) + (environment(normal, 1.0) + fill) * surface.occlusion;
    float blur = surface.roughness * surface.roughness;
    vec3 around = environment(mix(reflect(-to_eye, normal), normal, blur), blur) + fill;
    vec3 specular = key * highlight(normal, to_eye, to_light, surface.roughness) + around * surface.occlusion;
    return surface.color * (1.0 - surface.metallic) * (1.0 - fresnel) * diffuse + fresnel * specular;
}
