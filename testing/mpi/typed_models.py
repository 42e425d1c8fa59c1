"""ReactionDiffusion's settings that make the ranks talk, for an input array c. Each outputs `shown`."""

SHORT = {"Duration": 0.3, "Animate": 0}
TYPED_MODELS = {
    "fourth order": {
        "Equations": "c' = 0.01*laplacian(shown - ddx(c)); output(shown) = c^3 - laplacian(c)",
        **SHORT,
    },
    "mixed derivatives": {
        "Equations": "c' = 0.1*(laplacian(c) + ddx(ddy(c))); output(shown) = ddy(ddx(c)) + ddx(ddx(c))",
        **SHORT,
    },
    "means": {
        "Equations": """
        c(0) = c - mean(c)
        c' = 0.1*laplacian(c) + mean(x*c) - c*shown
        output(shown) = total((c - mean(c))^2)/total(1 + c^2) + mean(ddx(c)^2)
        """,
        **SHORT,
    },
    "noise": {
        "Equations": "c' = 0.1*laplacian(c) + c*noise() + ddx(noise()); output(shown) = c^2",
        "Stepping": "Euler",
        "TimeStep": 0.01,
        "Seed": 3,
        **SHORT,
    },
    **{
        f"stiff, {stepping}": {
            # Only the last rank's samples are stiff.
            "Equations": """
            fast = (1 + 1e9*(x > 1.3*mean(x)))*(c - b)
            c' = 0.1*laplacian(c) - fast; b' = fast; b(0) = 0
            output(shown) = b + c
            """,
            "Stepping": stepping,
            **SHORT,
        }
        for stepping in ("Stiff", "Adaptive")
    },
}
