"""What the answers of the searches share. Only a certificate of the kernel gives one a status."""

from abc import ABC, abstractmethod

from symbounds.kernel.certified.certificate import Certificate


class Answer(ABC):
    certificate: Certificate | None

    @property
    def status(self) -> str:
        return self.certificate.status if isinstance(self.certificate, Certificate) else "unknown"

    def __bool__(self) -> bool:
        """True only if it is known to be right, so that ``assert`` tests it."""
        return self.status in ("proved", "certified")

    @abstractmethod
    def lines(self) -> list[str]: ...

    def __repr__(self) -> str:
        return "\n".join(self.lines())
