from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

urlpatterns = [
    path("api/", include("oscarapi.urls")),
    path("openapi.json", SpectacularJSONAPIView.as_view()),
]
